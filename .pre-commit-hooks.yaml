- id: riverbank
  name: riverbank
  description: Stops a commit that would add a conflict or a contradiction to the store that RIVERBANK_DB names.
  entry: riverbank lint --dry-run --fail-on error,contradiction,rejected
  args: [docs]
  language: python
  pass_filenames: false
