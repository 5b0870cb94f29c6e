- id: derivations
  name: derivations check
  description: Check the derivations in LaTeX, Markdown and notebook files.
  entry: derivations check --force-exclude
  language: python
  files: (?i)\.(tex|ltx|md|markdown|qmd|rmd|ipynb)$
  # One process sees all files, and so knows which of them another one inputs.
  require_serial: true
