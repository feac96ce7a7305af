"""What every layer uses: errors, validation, packed points, GF(2) and enclosures."""
