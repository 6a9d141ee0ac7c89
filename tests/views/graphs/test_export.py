import xml.etree.ElementTree as ET

import pytest

import bayeslab as bl

NAMES = ["<b>x</b>", "a\\N", "&amp;", 'say "hi"', "血压", "</script>", "=1+1"]


def test_names_stay_text_in_the_picture(commute):
    search = bl.learn_structure(commute.set_axis(NAMES, axis=1))
    svg = ET.fromstring(bl.graph_picture(search, "svg"))
    assert {text.text.strip() for text in svg.iterfind(".//{*}text")} == set(NAMES)
    assert len(svg.findall(".//{*}g[@class='edge']")) == 6
    assert bl.graph_picture(search, "png").startswith(b"\x89PNG")


def test_a_picture_too_large_to_draw_at_once_is_refused():
    table = bl.sample(bl.random_network(90, 60), 5000)
    stopped = bl.learn_structure(table, on_progress=lambda progress: True)
    with pytest.raises(bl.TooLargeError, match="let it run to the end"):
        bl.graph_picture(stopped, "png")
