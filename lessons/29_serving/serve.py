"""Run the service on a scripted model and an empty database, until Ctrl-C."""

from tempfile import TemporaryDirectory

import uvicorn
from desk_api import create_app
from desk_store import Store

from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import help_desk

if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        store = Store(path := f"{folder}/desk.db")
        print(f"KIM={store.new_token('kim', 'customer')}")
        print(f"STAFF={store.new_token('ana', 'staff')}", flush=True)
        app = create_app(ScriptedModel(help_desk), path)
        uvicorn.run(app, host="127.0.0.1", port=8000)
