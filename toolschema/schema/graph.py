"""Cycles in a graph, found without recursion: a chain of references can be long."""

from collections.abc import Collection, Hashable, Mapping
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def components(edges: Mapping[Vertex, Collection[Vertex]]) -> list[list[Vertex]]:
    """List the strongly connected components, each after all that it leads to (Tarjan)."""
    found: list[list[Vertex]] = []
    low_link: dict[Vertex, int] = {}
    stack: list[Vertex] = []
    for start in edges:
        if start in low_link:
            continue
        path = [(start, iter(edges[start]), len(stack))]
        low_link[start] = len(stack)
        stack.append(start)
        while path:
            vertex, successors, index = path[-1]
            for successor in successors:
                if successor not in low_link:
                    low_link[successor] = len(stack)
                    path.append((successor, iter(edges[successor]), len(stack)))
                    stack.append(successor)
                    break
                low_link[vertex] = min(low_link[vertex], low_link[successor])
            else:
                path.pop()
                if low_link[vertex] == index:
                    found.append(stack[index:])
                    del stack[index:]
                    # A value above every stack index, so that a finished vertex lowers no other's.
                    low_link.update(dict.fromkeys(found[-1], len(edges)))
                else:
                    parent = path[-1][0]
                    low_link[parent] = min(low_link[parent], low_link[vertex])
    return found


def on_cycles(edges: Mapping[Vertex, Collection[Vertex]]) -> list[Vertex]:
    """List the vertices that lead back to themselves."""
    return [
        vertex
        for component in components(edges)
        for vertex in component
        if len(component) > 1 or vertex in edges[vertex]
    ]
