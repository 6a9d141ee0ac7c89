"""Answer questions of a network, exactly or by sampling."""
