"""The state of a fine-tuning, kept in a safetensors file so that it can go on after a restart."""

from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch

from nerbaselines.encoder.network import Network
from nerbaselines.files import replacing

ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    # A hash of all that decides the training. Another training's checkpoint is never taken up.
    job: str
    network: Network
    optimizer: torch.optim.AdamW

    def save(self, steps_done: int) -> None:
        tensors = {}
        for name, parameter in self.network.learned.items():
            tensors[name] = parameter.detach()
            tensors |= {f"{name}:{key}": value for key, value in self.optimizer.state[parameter].items()}
        with replacing(self.path) as file:
            file.write(safetensors.torch.save(tensors, {"job": self.job, "steps": str(steps_done)}))

    def restore(self) -> int:
        """How many steps were done: 0 if there is no whole checkpoint of this job."""
        try:
            with safetensors.safe_open(self.path, "pt") as file:
                notes = file.metadata() or {}
            if notes.get("job") != self.job:
                return 0
            tensors = safetensors.torch.load_file(self.path)
        except (OSError, safetensors.SafetensorError):
            return 0
        self.network.load_weights(tensors)
        for name, parameter in self.network.learned.items():
            self.optimizer.state[parameter] = {
                key: tensors[f"{name}:{key}"].to(parameter.device, copy=True)
                for key in ADAM_STATE
                if f"{name}:{key}" in tensors
            }
        return int(notes["steps"])
