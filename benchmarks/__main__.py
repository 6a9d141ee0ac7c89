"""Run the benchmarks that are named, or all, and write their tables into docs/performance.md."""

import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs/performance.md"
SECTION = r"(?s)(<!-- benchmarks\.({}) -->\n).*?(<!-- end -->)"

known = [
    match[2] for match in re.finditer(SECTION.format(r"\w+"), PAGE.read_text(encoding="utf-8"))
]
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. The choices are {', '.join(known)}.")
for name in sys.argv[1:] or known:
    command = [sys.executable, "-X", "utf8", "-m", f"benchmarks.{name}"]
    tables = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    print(tables, flush=True)
    page = PAGE.read_text(encoding="utf-8")
    start, end = (match := re.search(SECTION.format(name), page)).end(1), match.start(3)
    PAGE.write_text(f"{page[:start]}\n{tables}{page[end:]}", encoding="utf-8")
