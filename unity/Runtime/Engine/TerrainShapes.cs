using System;
using System.Collections.Generic;
using System.Linq;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Reads the part of a terrain collider that lies over an area.</summary>
    internal sealed class TerrainShapes : IDisposable
    {
        /// <summary>A box around each solid tree, from the terrain's corner. Fetching the trees is slow.</summary>
        private readonly Dictionary<TerrainData, Bounds[]> trees = new();

        /// <summary>The last heights, which the core takes before anything else is read.</summary>
        private Geometry heights;

        public void Read(TerrainCollider collider, Rect area, List<GwShape> shapes)
        {
            TerrainData data = collider.terrainData;
            if (data == null)
            {
                return;
            }
            // A terrain is never turned or scaled.
            Vector3 corner = collider.transform.position;
            int cells = data.heightmapResolution - 1;
            var cell = new Vector3(data.size.x / cells, data.size.y, data.size.z / cells);
            (int left, int width) = Span(area.xMin - corner.x, area.xMax - corner.x, cell.x, cells);
            (int near, int depth) = Span(area.yMin - corner.z, area.yMax - corner.z, cell.z, cells);

            bool[,] holes = data.GetHoles(left, near, width, depth);
            for (int i = 0; i < holes.Length; i++)
            {
                // Unity marks what is solid.
                holes[i / width, i % width] ^= true;
            }
            heights?.Dispose();
            heights = Geometry.Heightmap(data.GetHeights(left, near, width + 1, depth + 1), GwDiagonal.Main, holes);
            GwShape shape = Axes.Shape(GwShapeKind.Geometry, corner + new Vector3(left * cell.x, 0, near * cell.z), Quaternion.identity, cell);
            shape.Geometry = heights.Id;
            shapes.Add(shape);

            foreach (Bounds tree in TreesOf(data))
            {
                Vector3 centre = corner + tree.center;
                if (Math.Abs(centre.x - area.center.x) <= area.width / 2 + tree.extents.x
                    && Math.Abs(centre.z - area.center.y) <= area.height / 2 + tree.extents.z)
                {
                    shapes.Add(Axes.Unreadable(new Bounds(centre, tree.extents * 2)));
                }
            }
        }

        public void Dispose()
        {
            heights?.Dispose();
            trees.Clear();
        }

        /// <summary>The first cell and the number of cells that cover a span. There is always one.</summary>
        private static (int First, int Count) Span(float from, float to, float cell, int cells)
        {
            int first = (int)Math.Clamp(Math.Floor(from / cell), 0, cells - 1);
            return (first, (int)Math.Clamp(Math.Ceiling(to / cell), first + 1, cells) - first);
        }

        /// <summary>A box from a tree's foot that holds its capsules however the tree is turned.</summary>
        private static Bounds? RoomFor(TreePrototype prototype)
        {
            Bounds? room = null;
            foreach (CapsuleCollider capsule in prototype.prefab != null ? prototype.prefab.GetComponentsInChildren<CapsuleCollider>() : Array.Empty<CapsuleCollider>())
            {
                Vector3 scale = capsule.transform.lossyScale;
                float growth = Math.Max(1, Math.Max(scale.x, Math.Max(scale.y, scale.z)));
                Vector3 offset = capsule.transform.position - prototype.prefab.transform.position + capsule.center;
                float length = Math.Max(capsule.radius, capsule.height / 2);
                float across = (capsule.direction == 1 ? capsule.radius : length) + new Vector3(offset.x, 0, offset.z).magnitude;
                Bounds grown = room ?? default;
                grown.Encapsulate(new Vector3(across, length + Math.Abs(offset.y), across) * growth);
                grown.Encapsulate(new Vector3(across, length + Math.Abs(offset.y), across) * -growth);
                room = grown;
            }
            return room;
        }

        private Bounds[] TreesOf(TerrainData data)
        {
            if (!trees.TryGetValue(data, out Bounds[] found))
            {
                Bounds?[] rooms = Array.ConvertAll(data.treePrototypes, RoomFor);
                Vector3 size = data.size;
                trees[data] = found = data.treeInstances
                    .Where(tree => rooms[tree.prototypeIndex] != null)
                    .Select(tree => new Bounds(
                        Vector3.Scale(tree.position, size),
                        rooms[tree.prototypeIndex].Value.extents * (2 * Math.Max(tree.widthScale, tree.heightScale))))
                    .ToArray();
            }
            return found;
        }
    }
}
