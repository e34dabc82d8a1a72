"""The model that the search improves. It starts as a linear one."""

from typing import Any

from numpy.typing import NDArray
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


class Strategy:
    def fit(self, x: NDArray[Any], y: NDArray[Any]) -> None:
        self.model = make_pipeline(SimpleImputer(), StandardScaler(), Ridge())
        self.model.fit(x.reshape(len(x), -1), y)

    def predict(self, x: NDArray[Any]) -> Any:
        return self.model.predict(x.reshape(len(x), -1))
