"""What the checks share: symbolic proof, enumeration and sampling."""
