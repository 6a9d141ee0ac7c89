# What R's bnlearn is asked to do. Prints one line of JSON, as jobs.py does.
suppressMessages(library(bnlearn))
arguments <- commandArgs(trailingOnly = TRUE)

bnlearn_tabu <- function(path, repeats) {
  table <- read.csv(path, colClasses = "factor", check.names = FALSE, na.strings = "")
  times <- numeric(0)
  for (i in seq_len(as.integer(repeats))) {
    times[i] <- system.time(found <- arcs(tabu(table)))[["elapsed"]]
  }
  edges <- paste(sprintf('["%s", "%s"]', found[, "from"], found[, "to"]), collapse = ", ")
  sprintf('{"seconds": %f, "edges": [%s]}', median(times), edges)
}

bnlearn_likelihood_weighting <- function(path, n, target, ...) {
  network <- read.bif(path)
  findings <- matrix(c(...), nrow = 2)
  evidence <- setNames(as.list(findings[2, ]), findings[1, ])
  work <- function() {
    drawn <- cpdist(network, nodes = target, evidence = evidence, method = "lw", n = as.integer(n))
    tapply(attr(drawn, "weights"), drawn[[target]], sum)
  }
  sprintf('{"seconds": %f}', median(replicate(3, system.time(work())[["elapsed"]])))
}

cat(do.call(arguments[1], as.list(arguments[-1])), "\n")
