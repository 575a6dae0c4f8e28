"""The page of open fixes, by owner."""

from collections import Counter
from itertools import groupby

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from riverbank.model.owners import is_owned_by, owner_key, owner_members
from riverbank.results.fixes import Fix
from riverbank.web.json_api import Page
from riverbank.web.readers import View
from riverbank.web.render import paged, show
from riverbank.web.settings import Settings


def _group_of(fix: Fix) -> tuple[bool, str]:
    """The pages with no owner come last."""
    return not fix.owner, (fix.owner or "").casefold()


def routes(_: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)

    @router.get("/fixes")
    def fixes(kb: View, request: Request, owner: str = "", verdict: int | None = None, page: Page = 1) -> Response:
        since, every = kb.latest_verdict(), sorted(kb.fixes(), key=_group_of)
        owners = {owner_key(member): member for fix in every for member in owner_members(fix.owner)}
        made = (fix for fix in every if verdict in (None, fix.verdict.id))
        wanted = [fix for fix in made if not owner or is_owned_by(fix.owner, owner)]
        shown, sizes = paged(wanted, page), Counter(map(_group_of, wanted))
        return show(
            request,
            "fixes",
            since=since,
            fixes=shown,
            groups=[(list(own), sizes[group]) for group, own in groupby(shown.items, _group_of)],
            owners=[owners[key] for key in sorted(owners)],
            owner=owner,
            verdict=verdict,
            made_by=Counter(fix.verdict.id for fix in every),
            status=None if every else kb.status(),
        )

    return router
