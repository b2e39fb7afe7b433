"""What a tool and a tool file are."""
