"""From a DataFrame to what learning sees: profile and bin its columns, encode them, and count."""
