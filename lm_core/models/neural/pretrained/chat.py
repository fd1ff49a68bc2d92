"""A chat is one more text to continue. The model's template says how to write it down."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from lm_core.base.errors import CorpusError, SettingsError, check_text
from lm_core.models.neural.pretrained import folders


@dataclass(frozen=True)
class ChatTemplate:
    source: str
    special_tokens: dict[str, str]  # bos_token, eos_token and the like

    def prompt(self, question: str) -> str:
        """Fill in the chat template with the question, up to where the answer begins."""
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        check_text(question)
        if not question.strip():
            raise CorpusError("The question is blank. Type at least one character.")
        sandbox = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        try:
            return sandbox.from_string(self.source).render(
                self.special_tokens,
                messages=[{"role": "user", "content": question}],
                add_generation_prompt=True,
                raise_exception=_refuse,
                strftime_now=datetime.now().strftime,
            )
        except Exception as error:  # a template can fail in any way that an expression can
            raise SettingsError(
                "This model's chat template cannot be filled in. Choose another model."
            ) from error


def read_chat_template(folder: Path) -> ChatTemplate | None:
    has_options = (folder / folders.TOKENIZER_CONFIG).exists()
    options = folders.read_json(folder, folders.TOKENIZER_CONFIG) if has_options else {}
    source = options.get("chat_template")
    if (folder / folders.CHAT_TEMPLATE).exists():
        source = folders.read_bytes(folder, folders.CHAT_TEMPLATE).decode(errors="replace")
    elif isinstance(source, list):
        named = {
            each.get("name"): each.get("template") for each in source if isinstance(each, dict)
        }
        source = named.get("default")
    special_tokens = {
        name: str(token.get("content") if isinstance(token, dict) else token)
        for name, token in options.items()
        if name.endswith("_token") and isinstance(token, str | dict)
    }
    return ChatTemplate(source, special_tokens) if isinstance(source, str) else None


def _refuse(message: str) -> NoReturn:
    raise ValueError(message)
