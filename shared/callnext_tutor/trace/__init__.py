"""Record what a run did, and put it into words: as one picture, or moment by moment."""
