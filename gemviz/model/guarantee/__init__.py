"""The theorems: the law of the error, planning with it, and the certificate."""
