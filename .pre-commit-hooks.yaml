- id: riverbank
  name: riverbank
  description: Stops a commit that would add a conflict, a contradiction or a secret to the store that RIVERBANK_DB names.
  entry: riverbank lint --dry-run --fail-on error,contradiction,rejected,secret
  args: [docs]
  language: python
  # For a store that needs no models, override this with [".[docs]"], which installs in a fraction of the time.
  additional_dependencies: [".[docs,llm,local]"]
  pass_filenames: false
