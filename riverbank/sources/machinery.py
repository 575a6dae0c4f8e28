"""Lists the JSON files that are a site's or a tool's own machinery, and no documents."""

# Each file name's pattern has a pattern for the content, because a name such as users.json may also be a user's data.
JSON_MACHINERY = {
    # npm, TypeScript and the like
    r"(?:package|composer)\.json": rb'"(?:version|private|scripts|require|\w*[dD]ependencies|workspaces)"\s*:',
    r".*[-.]lock\.json|npm-shrinkwrap\.json|[tj]sconfig(?:\..+)?\.json": rb"",
    # Docusaurus, and the versions that mike keeps for MkDocs
    r"_category_\.json|(?:.+-)?sidebars\.json": rb"",
    r"versions(?:archived)?\.json": rb'\A[^\w{\[]*\[\s*["\]]|"aliases"\s*:',
    r"(?:code|navbar|footer|current|version-.+)\.json": rb'\A[^\w{\[]*\{\s*"[^"]*"\s*:\s*\{\s*"message"\s*:',
    # A Slack export
    r"(?:org_)?users\.json": rb'(?s)\A(?=.*"id"\s*:\s*"[UW][A-Z0-9]{2,}").*"(?:real_name|team_id|is_bot)"\s*:',
    r"(?:channels|groups|dms|mpims)\.json": (
        rb'(?s)\A(?=.*"id"\s*:\s*"[CDG][A-Z0-9]+").*"(?:members|is_archived|is_general|creator|purpose)"\s*:'
    ),
    r"integration_logs\.json": rb'"change_type"\s*:|\A\W*\Z',
    r"(?:canvases|lists|huddle_transcripts|file_conversations)\.json": rb'"id"\s*:\s*"[CF][A-Z0-9]{8,}"|\A\W*\Z',
}
