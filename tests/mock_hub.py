"""A model hub that needs no socket."""

import hashlib

import httpx2

COMMIT, NAME = "c" * 40, "school/tiny"


class Hub:
    """Answers the client's requests from a folder, with no socket."""

    def __init__(self, folder):
        self.folder, self.requests = folder, []
        self.is_offline, self.send = False, lambda _name, data: data

    def __call__(self, request):
        self.requests.append(request)
        if self.is_offline:
            raise httpx2.ConnectError("no network")
        if NAME not in request.url.path:
            return httpx2.Response(404)
        if request.url.path.startswith("/api/models"):
            files = [{"rfilename": path.name} for path in self.folder.iterdir()]
            return httpx2.Response(200, json={"id": NAME, "sha": COMMIT, "siblings": files})
        name = request.url.path.rpartition("/")[2]
        data = (self.folder / name).read_bytes()
        headers = {"etag": hashlib.sha256(data).hexdigest(), "x-repo-commit": COMMIT}
        headers["content-length"] = str(len(data))
        content = self.send(name, data) if request.method == "GET" else b""
        return httpx2.Response(200, headers=headers, content=content)

    def sent(self):
        paths = (request.url.path for request in self.requests if request.method == "GET")
        return {path.rpartition("/")[2] for path in paths if "/resolve/" in path}
