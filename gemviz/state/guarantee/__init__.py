"""What the Guarantee tab shows of one classifier."""
