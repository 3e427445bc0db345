"""Each service, as a local server would play it. All serve the same numbered comments."""

import json
import time
from datetime import UTC, datetime, timedelta

from tests.collectors.server import Answer

SECRET = "s3cret-credential"
MALFORMED = -1


def text(number):
    return f"Comentário {number} sobre a praça & o coreto"


def html(number):
    return f"<p>{text(number).replace('&', '&amp;')}</p>"


def date(number):
    return datetime(2020, 1, 1, 15, tzinfo=UTC) + timedelta(days=10 * number)


def iso(number):
    return date(number).strftime("%Y-%m-%dT%H:%M:%S.000Z")


class Fake:
    """`pages` holds comments' numbers, oldest first. `faults` answer in place of a page."""

    kind = ""
    secrets = ()
    newest_first = True
    rate_limit = Answer(b"", 429, {"Retry-After": "120"})
    refusal = None

    def __init__(self):
        self.pages = [[1, 2, 3], [], [4, MALFORMED, 5], [6, 7]]
        self.faults = {}
        self.served = []
        self.url = ""

    @property
    def numbers(self):
        return [number for page in self.pages for number in page if number != MALFORMED]

    def environment(self):
        prefix = f"MUTIRAO_{self.kind.upper()}"
        return {f"{prefix}_URL": self.url} | {f"{prefix}_{n}": SECRET for n in self.secrets}

    def page(self, index, render):
        """The answer for the page at this place in the service's own order."""
        index = int(index or 0)
        self.served.append(index)
        if self.faults.get(index):
            fault = self.faults[index].pop(0)
            return fault() if callable(fault) else fault
        numbers = self.pages[-1 - index][::-1] if self.newest_first else self.pages[index]
        return render(numbers, index + 1 if index + 1 < len(self.pages) else None)

    def standing(self, ids):
        return [number for number in self.numbers if self.id(number) in ids]

    def id(self, number):
        return str(number)


class YouTube(Fake):
    kind, secrets, target = "youtube", ["KEY"], "https://www.youtube.com/watch?v=AbCdEfGhI_1"
    rate_limit = Answer({"error": {"errors": [{"reason": "quotaExceeded"}]}}, 403)
    refusal = Answer({"error": {"errors": [{"reason": "keyInvalid"}], "message": SECRET}}, 400)

    def comment(self, number, **more):
        about = {"textOriginal": text(number), "publishedAt": iso(number), **more}
        about["authorChannelId"] = {"value": "UC1"}
        return {"id": self.id(number), "snippet": None if number == MALFORMED else about}

    def thread(self, number):
        about = {"videoId": "AbCdEfGhI_1", "topLevelComment": self.comment(number)}
        return {"snippet": about | {"totalReplyCount": 0}}

    def __call__(self, request):
        if request.query["key"] != SECRET:
            return self.refusal
        if request.path == "/youtube/v3/videos":
            return {"items": [{"id": request.query["id"], "snippet": {"title": "A praça"}}]}
        if request.path == "/youtube/v3/comments":
            return {
                "items": [self.comment(n) for n in self.standing(request.query["id"].split(","))]
            }
        return self.page(
            request.query.get("pageToken"),
            lambda numbers, later: (
                {"items": [self.thread(number) for number in numbers]}
                | ({"nextPageToken": str(later)} if later else {})
            ),
        )


class Channel(YouTube):
    """One thread with 120 replies, and a search that also finds a video without comments."""

    def __call__(self, request):
        query, resource = request.query, request.path.rpartition("/")[2]
        replies = [self.comment(number, parentId="1") for number in range(2, 122)]
        if resource == "channels":
            return {"items": [{"id": "UC9"}] if query["forHandle"] == "@prefeitura" else []}
        if resource == "search":
            return {"items": [{"id": {"videoId": video}} for video in ("closed", "open")]}
        if resource == "comments":
            first = {"items": replies[:100], "nextPageToken": "more"}
            return {"items": replies[100:]} if "pageToken" in query else first
        if query.get("videoId") == "closed":
            return Answer({"error": {"errors": [{"reason": "commentsDisabled"}]}}, 403)
        if resource == "commentThreads":
            thread = self.thread(1) | {"replies": {"comments": replies[:5]}}
            thread["snippet"]["totalReplyCount"] = 120
            return {"items": [thread]}
        return super().__call__(request)


class X(Fake):
    kind, secrets, target = "x", ["TOKEN"], "praça"
    refusal = Answer({"title": "Unauthorized", "detail": f"Unauthorized {SECRET}"}, 401)

    @property
    def rate_limit(self):
        return Answer({"title": "Too Many"}, 429, {"x-rate-limit-reset": int(time.time()) + 120})

    def id(self, number):
        return str(1_900_000_000_000_000_000 + number)

    def post(self, number):
        if number == MALFORMED:
            return {"text": "sem id"}
        whole = {"text": text(number).replace("&", "&amp;")}
        post = {"id": self.id(number), "text": "Comentário…", "note_tweet": whole}
        return post | {"created_at": iso(number), "author_id": "7"}

    def __call__(self, request):
        if request.headers["Authorization"] != f"Bearer {SECRET}":
            return self.refusal
        if request.path == "/2/tweets":
            posts = [self.post(n) for n in self.standing(request.query["ids"].split(","))]
            return {"data": posts} if posts else {"errors": [{"title": "Not Found Error"}]}

        def render(numbers, later):
            fresh = [n for n in numbers if self.id(n) > request.query.get("since_id", "")]
            meta = {"next_token": str(later)} if later and fresh == numbers else {}
            if not fresh:
                return {"meta": meta}
            return {
                "data": list(map(self.post, fresh)),
                "meta": meta | {"newest_id": self.id(fresh[0])},
            }

        return self.page(request.query.get("next_token"), render)


def any_posts(request):
    """X's answer when every id asked for still has its post."""
    return {"data": [{"id": post, "text": "A square"} for post in request.query["ids"].split(",")]}


class Stream(X):
    def __init__(self):
        super().__init__()
        self.rules = [{"id": "1", "tag": "another program"}, {"id": "2", "tag": "mutirao"}]
        self.added = []

    def __call__(self, request):
        if request.path.endswith("/stream"):
            return self.page(0, lambda *_: Answer(self.lines(self.pages.pop(0))))
        if request.json:
            gone = request.json.get("delete", {}).get("ids", [])
            new = [rule | {"id": "3"} for rule in request.json.get("add", [])]
            self.rules = [rule for rule in self.rules if rule["id"] not in gone] + new
            self.added += new
        return {"data": self.rules}

    def lines(self, numbers):
        for number in numbers:
            tag = "another program" if number == 99 else "mutirao"
            event = {"data": self.post(number), "matching_rules": [{"id": "3", "tag": tag}]}
            yield b"\r\n" + json.dumps(event).encode() + b"\r\n"


class Facebook(Fake):
    """With public-content access: comments have neither id nor author."""

    kind, secrets, target = "facebook", ["TOKEN"], "https://www.facebook.com/prefeitura"
    refusal = Answer({"error": {"code": 190, "message": f"Malformed access token {SECRET}"}}, 400)
    rate_limit = Answer(
        {"error": {"code": 4, "message": "Application request limit reached"}},
        403,
        {"X-Business-Use-Case-Usage": '{"1": [{"estimated_time_to_regain_access": 2}]}'},
    )

    def id(self, number):
        return f"20_{number}"

    def comment(self, number):
        link = f"https://www.facebook.com/10/posts/20/?comment_id={number}"
        when = date(number).strftime("%Y-%m-%dT%H:%M:%S+0000")
        message = None if number == MALFORMED else text(number)
        return {"message": message, "created_time": when, "permalink_url": link}

    def __call__(self, request):
        if request.query["access_token"] != SECRET:
            return self.refusal
        if request.path == "/v26.0/prefeitura/posts":
            return {"data": [{"id": "10_20", "message": "A praça", "created_time": iso(0)}]}
        following = f"{self.url}{request.path}?access_token={SECRET}&after="
        return self.page(
            request.query.get("after"),
            lambda numbers, later: {
                "data": list(map(self.comment, numbers)),
                "paging": {"next": f"{following}{later}"} if later else {},
            },
        )


class Forum(Fake):
    """A phpBB board with one thread."""

    kind, newest_first = "forum", False

    @property
    def target(self):
        return f"{self.url}/viewforum.php?f=1"

    def post(self, number):
        body = f'<div class="content"><blockquote>Citação</blockquote>{html(number)}</div>'
        return (
            f'<div class="post" id="p{number}"><div class="postbody"><p class="author"><strong>ana'
            f'</strong> » <time datetime="{iso(number)}"></time></p>{body * (number != MALFORMED)}'
            '<div class="signature">Assinatura</div></div></div>'
        )

    def __call__(self, request):
        start, session = request.query.get("start"), f"sid={time.time_ns():032x}"

        def render(numbers, later):
            link = f'<a rel="next" href="./viewtopic.php?t=1&amp;{session}&amp;start={later}">›</a>'
            posts = "".join(map(self.post, numbers))
            return f'<h2 class="topic-title">A praça</h2>{posts}{link * bool(later)}'

        if request.path == "/viewforum.php":
            return (
                f'<body id="phpbb"><a class="topictitle" href="viewtopic.php?t=1&{session}">A</a>'
            )
        return self.page(start, render) if request.path == "/viewtopic.php" else None


class Discourse(Fake):
    """One topic to a page of comments."""

    kind = "discourse"

    @property
    def target(self):
        return self.url

    def post(self, number):
        cooked = f'<aside class="quote">Citação</aside>{html(number)}'
        post = {"id": number, "post_number": number, "topic_id": 1, "created_at": iso(number)}
        return post if number == MALFORMED else post | {"cooked": cooked, "username": "ana"}

    def __call__(self, request):
        name = request.path.removesuffix(".json").rpartition("/")[2]
        if request.path == "/latest.json":
            topics = [
                {"id": at, "bumped_at": iso(max(page, default=0)), "highest_post_number": len(page)}
                for at, page in enumerate(self.pages)
            ]
            return {"topic_list": {"topics": topics[::-1]}}
        if request.path.startswith("/posts/"):
            return next(map(self.post, self.standing([name])), None)
        if not request.path.startswith("/t/"):
            return None
        return self.page(
            len(self.pages) - 1 - int(name),
            lambda numbers, _: {
                "title": "A praça",
                "highest_post_number": len(numbers),
                "post_stream": {"posts": list(map(self.post, numbers)), "stream": numbers},
            },
        )


class WordPress(Fake):
    kind, newest_first = "wordpress", False

    @property
    def target(self):
        return self.url

    def comment(self, number):
        content = None if number == MALFORMED else {"rendered": html(number)}
        comment = {"id": number, "post": 1, "parent": 0, "author_name": "ana", "content": content}
        return comment | {"date_gmt": iso(number)[:19], "link": f"{self.url}/a/#comment-{number}"}

    def __call__(self, request):
        if request.path == "/wp-json/wp/v2/posts":
            return [{"id": 1, "title": {"rendered": "A pra&#231;a"}}]
        if request.path != "/wp-json/wp/v2/comments":
            return None
        if "include" in request.query:
            return list(map(self.comment, self.standing(request.query["include"].split(","))))
        after = request.query.get("after", "")
        return self.page(
            int(request.query["page"]) - 1,
            lambda numbers, _: Answer(
                [self.comment(number) for number in numbers if iso(number) > after],
                headers={"X-WP-TotalPages": len(self.pages)},
            ),
        )


class Bluesky(Fake):
    kind, secrets, target = "bluesky", ["HANDLE", "PASSWORD"], "praça"
    refusal = Answer({"error": "AuthenticationRequired"}, 401)

    def id(self, number):
        return f"at://did:plc:ana/app.bsky.feed.post/{number}"

    def post(self, number):
        record = {} if number == MALFORMED else {"text": text(number), "createdAt": iso(number)}
        return {"uri": self.id(number), "author": {"did": "did:plc:ana"}, "record": record}

    def __call__(self, request):
        if request.path.endswith("createSession"):
            return {"accessJwt": "jwt"} if request.json["password"] == SECRET else self.refusal
        assert request.headers["Authorization"] == "Bearer jwt"
        if request.path.endswith("getPosts"):
            return {"posts": list(map(self.post, self.standing(request.lists["uris"])))}

        def render(numbers, later):
            fresh = [n for n in numbers if iso(n)[:19] >= request.query.get("since", "")[:19]]
            more = {"cursor": str(later)} if later and fresh == numbers else {}
            return {"posts": list(map(self.post, fresh))} | more

        return self.page(request.query.get("cursor"), render)


class Mastodon(Fake):
    kind, secrets, target = "mastodon", ["TOKEN"], "#praça"
    refusal = Answer({"error": "The access token is invalid"}, 401)

    @property
    def rate_limit(self):
        reset = (datetime.now(UTC) + timedelta(seconds=120)).isoformat()
        return Answer({"error": "Too many requests"}, 429, {"X-RateLimit-Reset": reset})

    def status(self, number):
        status = {"id": self.id(number), "created_at": iso(number), "replies_count": 0}
        content = None if number == MALFORMED else html(number)
        return status | {"content": content, "visibility": "public", "account": {"acct": "ana"}}

    def __call__(self, request):
        if request.headers["Authorization"] != f"Bearer {SECRET}":
            return self.refusal
        if "/statuses/" in request.path:
            return next(map(self.status, self.standing([request.path.split("/")[-1]])), None)

        def render(numbers, later):
            fresh = [n for n in numbers if n > int(request.query.get("since_id", -9))]
            link = f'<{self.url}{request.path}?max_id={later}>; rel="next"'
            more = {"Link": link} if later and fresh == numbers else {}
            return Answer(list(map(self.status, fresh)), headers=more)

        return self.page(request.query.get("max_id"), render)


class G1(Fake):
    """One article to a page of comments."""

    kind, rate_limit = "g1", Answer("Devagar", 429)

    @property
    def target(self):
        return f"{self.url}/rss/g1/"

    def comment(self, number):
        body = f'<div class="coral-comment-content">{html(number)}</div>' * (number != MALFORMED)
        return (
            f'<div class="coral-comment" id="comment-{number}"><b class="coral-comment-username">'
            f'ana</b><time class="coral-comment-timestamp" datetime="{iso(number)}"></time>'
            f"{body}</div>"
        )

    def __call__(self, request):
        if request.path == "/rss/g1/":
            days = [f"{date(max(page, default=0)):%Y/%m/%d}" for page in self.pages]
            days[4:] = [f"{datetime.now():%Y/%m/%d}"] * len(days[4:])  # those added since
            links = [f"{self.url}/noticia/{day}/{at}.ghtml" for at, day in enumerate(days)][::-1]
            items = "".join(f"<item><link>{link}</link></item>" for link in links)
            return f"<rss><channel>{items}</channel></rss>"
        if not request.path.startswith("/noticia/"):
            return None
        return self.page(
            len(self.pages) - 1 - int(request.path.removesuffix(".ghtml").split("/")[-1]),
            lambda numbers, _: (
                '<h1>A praça</h1><div id="coral-shadow-container"><template shadowrootmode="open">'
                f"<h2>Comentários</h2>{''.join(map(self.comment, numbers))}</template></div>"
            ),
        )


FAKES = [G1, YouTube, X, Facebook, Forum, Discourse, WordPress, Bluesky, Mastodon]
