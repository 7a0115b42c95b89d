"""What the sounds in a clip are like, as rows of features. `descriptor` holds the contract."""
