from functools import lru_cache

from pydantic import Field
from pydantic_settings import BaseSettings


class Settings(BaseSettings):
    root: str = Field(default="/api")
    version: int = 1

    @property
    def prefix(self) -> str:
        return f"{self.root}/v{self.version}"


@lru_cache
def get_settings() -> Settings:
    return Settings()
