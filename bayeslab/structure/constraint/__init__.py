"""The searches that remove an edge when a test finds its ends independent."""
