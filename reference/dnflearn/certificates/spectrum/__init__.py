"""The certificate that a list holds every heavy Fourier coefficient."""
