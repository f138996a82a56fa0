"""The Hypothesis Explorer: a local web page."""
