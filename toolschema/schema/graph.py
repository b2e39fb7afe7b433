"""Cycles in a graph, found without recursion: a chain of references can be long."""

from collections.abc import Collection, Hashable, Mapping
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def components(edges: Mapping[Vertex, Collection[Vertex]]) -> list[list[Vertex]]:
    """List the strongly connected components, each after all that it leads to (Tarjan)."""
    found: list[list[Vertex]] = []
    lowest: dict[Vertex, int] = {}
    open_vertices: list[Vertex] = []
    for start in edges:
        if start in lowest:
            continue
        trail = [(start, iter(edges[start]), len(open_vertices))]
        lowest[start] = len(open_vertices)
        open_vertices.append(start)
        while trail:
            vertex, successors, index = trail[-1]
            for successor in successors:
                if successor not in lowest:
                    lowest[successor] = len(open_vertices)
                    trail.append((successor, iter(edges[successor]), len(open_vertices)))
                    open_vertices.append(successor)
                    break
                lowest[vertex] = min(lowest[vertex], lowest[successor])
            else:
                trail.pop()
                if lowest[vertex] == index:
                    found.append(open_vertices[index:])
                    del open_vertices[index:]
                    lowest.update(dict.fromkeys(found[-1], len(edges)))
                else:
                    parent = trail[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[vertex])
    return found


def on_cycles(edges: Mapping[Vertex, Collection[Vertex]]) -> list[Vertex]:
    """List the vertices that lead back to themselves."""
    return [
        vertex
        for component in components(edges)
        for vertex in component
        if len(component) > 1 or vertex in edges[vertex]
    ]
