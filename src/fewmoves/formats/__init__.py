"""Text in and out. The readers forgive much, so no proof rests on them."""
