"""Stored files in an S3-compatible store, for machines that share no folder."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

IN_MEMORY_BYTES = 1 << 20


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """A missing file is `FileNotFoundError`. All else is an outage: a missing bucket or a revoked key too."""
    try:
        yield
    except (BotoCoreError, Boto3Error, ClientError) as error:
        cause = (
            error.response["Error"].get("Code") if isinstance(error, ClientError) else type(error).__name__
        )
        raise OSError(errno.ENOENT if cause == "NoSuchKey" else errno.EIO, f"object store: {cause}") from None


class ObjectStorage(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        config = Config(
            s3={"addressing_style": "path"},
            connect_timeout=3,
            read_timeout=15,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=50,
            # Not every store knows Amazon's newer checksums, and the site checks files by its own.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        transfer = TransferConfig(use_threads=False)
        # A token in the environment belongs to another key than ours.
        unset = {"security_token": None, "session_profile": None}
        super().__init__(client_config=config, transfer_config=transfer, **unset, **options)
        # Two processes on one connection would read each other's answers. The pickled state has none.
        os.register_at_fork(after_in_child=lambda: self.__setstate__(self.__getstate__()))

    @_as_os_errors()
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        # One GET, whose error tells a missing file from a missing bucket. That of the parent's HEAD does not.
        body = self.bucket.Object(self._normalize_name(name)).get()["Body"]
        copy = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 (the caller closes it)
        shutil.copyfileobj(body, copy)
        copy.seek(0)
        return File(copy, name)

    _save = _as_os_errors()(S3Storage._save)
    delete = _as_os_errors()(S3Storage.delete)
    exists = _as_os_errors()(S3Storage.exists)
    listdir = _as_os_errors()(S3Storage.listdir)

    def replace(self, name: str, content: "File[bytes]") -> None:
        self.save(name, content)

    def url(self, name: str | None, *arguments: Any, **options: Any) -> str:
        raise ValueError("Stored files have no public URL.")

    @_as_os_errors()
    def is_public(self, name: str) -> bool:
        """Whether someone without a key can read this file."""
        try:
            self.unsigned_connection.Object(self.bucket_name, self._normalize_name(name)).load()
        except ClientError:
            return False
        return True
