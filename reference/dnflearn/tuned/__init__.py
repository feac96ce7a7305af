"""The practical algorithms: search cheaply, certify on fresh points, then search harder."""
