"""A browser without its drawing: it speaks Streamlit's protocol as the pages do.

A hundred real browsers would take the processor from the server that is being measured.
"""

import asyncio
import json
from collections.abc import Callable
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Student:
    def __init__(self, connection: Any) -> None:
        self.faults: list[str] = []
        self.view: dict[str, Any] = {}  # the data of the graph that was last sent
        self._connection, self._changed = connection, asyncio.Event()
        self._page = self._view_id = self._fragment = self._samples_id = ""
        self._messages: dict[str, Any] = {}
        self._pages: dict[str, str] = {}
        self._is_running = False
        self._listener = asyncio.create_task(self._listen())

    async def go_to(self, page: str) -> None:
        self._page, self._messages = page, {}
        await self._rerun(BackMsg())
        await self.until_drawn()

    async def pick_sample(self, name: str) -> None:
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self._samples_id)
        widget.string_array_value.data.append(name)
        await self._rerun(message)
        await self.until_drawn()

    async def send(self, name: str, value: Any) -> None:
        """As the graph does."""
        self._messages[name] = value
        message = BackMsg()
        message.rerun_script.fragment_id = self._fragment
        message.rerun_script.widget_states.widgets.add(
            id=self._view_id, json_value=json.dumps(self._messages)
        )
        await self._rerun(message)

    async def until_drawn(self) -> None:
        await self.until(lambda: not self._is_running)

    async def until(self, holds: Callable[[], bool]) -> None:
        async with asyncio.timeout(900):
            while not holds():
                await self._changed.wait()
                self._changed.clear()

    async def _rerun(self, message: BackMsg) -> None:
        message.rerun_script.page_script_hash, self._is_running = (
            self._pages.get(self._page, ""),
            True,
        )
        await self._connection.send(message.SerializeToString())

    async def _listen(self) -> None:
        async for raw in self._connection:
            message = ForwardMsg.FromString(raw)
            element = message.delta.new_element
            if message.HasField("script_finished"):
                self._is_running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            elif message.HasField("navigation"):
                self._pages = {
                    p.url_pathname: p.page_script_hash for p in message.navigation.app_pages
                }
            elif element.button_group.id.endswith("-sample"):
                self._samples_id = element.button_group.id
            elif "-view-" in element.bidi_component.id:
                self._view_id, self._fragment = element.bidi_component.id, message.delta.fragment_id
                self.view = json.loads(element.bidi_component.json)
            elif element.HasField("exception") or element.alert.format == element.alert.ERROR:
                self.faults.append(str(element))
            self._changed.set()
