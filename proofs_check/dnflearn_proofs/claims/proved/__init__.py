"""The claims that are proved for every n."""
