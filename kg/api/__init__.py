"""What `import kg` gives: a thin, typed layer on the workspace, with pandas tables."""
