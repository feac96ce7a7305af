"""The claims. Every `Claim` defined in a module of this package is an entry of the ledger."""
