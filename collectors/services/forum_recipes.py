"""Where each forum engine keeps the parts of a page, as CSS selectors."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    post: str = ""
    # These four are looked for inside a post.
    body: str = ""
    date: str = "time"
    author: str = ""
    # Quotes and signatures: words that the post's author did not write for it.
    leave_out: str = "blockquote, .signature"
    title: str = "h1"
    next_page: str = "a[rel~=next], link[rel~=next]"
    # Links on a board's pages.
    threads: str = ""
    boards: str = ""
    # Matches a board of this engine even when it lists nothing.
    sign: str = ""


_VBULLETIN_BOARDS = "h2.forumtitle a, .subforum a, td[id^=f] a[href*=forumdisplay]"

ENGINES = {
    "XenForo": Recipe(
        post="article.message",
        body=".message-body .bbWrapper",
        date=".message-attribution-main time",
        author=".message-name",
        leave_out="blockquote, .bbCodeBlock--quote, .bbCodeBlock--unfurl, .message-signature",
        title="h1.p-title-value",
        next_page="a.pageNav-jump--next",
        threads=".structItem-title a[href*='threads/']",
        boards=".node-title a[href*='forums/'], a.subNodeLink--forum",
        sign="html#XF",
    ),
    "vBulletin 4": Recipe(
        post="li.postcontainer, li.postbit",
        body="blockquote.postcontent",
        date=".postdate .date",
        author=".username",
        leave_out=".bbcode_container:has(.bbcode_quote), .bbcode_quote",
        title=".threadtitle, h1",
        threads="a[id^=thread_title_]",
        boards=_VBULLETIN_BOARDS,
        sign="html#vbulletin_html",
    ),
    "vBulletin 3": Recipe(
        post="table[id^=post]",
        body="div[id^=post_message_]",
        date="td.thead:has(a[name^=post])",
        author="a.bigusername",
        leave_out="div:has(> .smallfont):has(> table)",
        title="td.navbar strong, title",
        threads="a[id^=thread_title_]",
        boards=_VBULLETIN_BOARDS,
        sign="table#threadslist",
    ),
    "phpBB": Recipe(
        post="div.post:has(.postbody)",
        body="div.content",
        date="p.author",
        author="p.author strong",
        title="h2.topic-title, #page-body h2",
        next_page="a[rel~=next], fieldset.display-options a.right",
        threads="a.topictitle",
        boards="a.forumtitle, a.subforum",
        sign="body#phpbb",
    ),
}
