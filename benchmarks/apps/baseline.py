"""The playground that people write today: scikit-learn on a mesh, and a plotly contour."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

k = st.slider("Neighbours, k", 1, 50, 3)
count, seed = int(st.query_params["n"]), int(st.query_params["seed"])
X, y = make_moons(count, noise=0.15, random_state=seed)
xs, ys = np.linspace(-1.5, 2.5, 200), np.linspace(-1.75, 2.25, 200)
mesh = np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])
classes = KNeighborsClassifier(k).fit(X, y).predict(mesh).reshape(200, 200)

figure = go.Figure(go.Contour(x=xs, y=ys, z=classes, showscale=False, opacity=0.4, name=f"k={k}"))
figure.add_scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker={"color": y})
st.plotly_chart(figure, key="map")
