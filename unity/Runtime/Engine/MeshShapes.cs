using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Reads mesh colliders, and keeps one copy of each mesh for all that share it.</summary>
    internal sealed class MeshShapes : IDisposable
    {
        /// <summary>Unity simplifies a convex collider with more triangles than this.</summary>
        public const int MaxHullTriangles = 255;

        /// <summary>The positions and indices that each generated mesh was made from, which are read in its place.</summary>
        private static readonly ConditionalWeakTable<Mesh, Tuple<float[], int[]>> Generated = new();

        private readonly Dictionary<(Mesh Mesh, bool Convex), Copy> copies = new();
        private int pruneAt;

        public static void NoteGenerated(Mesh mesh, ModelMesh source) => Generated.Add(mesh, Tuple.Create(source.Positions, source.Indices));

        /// <summary>Null if it cannot be read.</summary>
        public GwShape? Read(MeshCollider collider)
        {
            Mesh mesh = collider.sharedMesh;
            if (mesh == null)
            {
                return null;
            }
            if (!copies.TryGetValue((mesh, collider.convex), out Copy copy) || !copy.IsOf(mesh))
            {
                copy?.Geometry?.Dispose();
                PruneWhenDoubled();
                copies[(mesh, collider.convex)] = copy = new Copy(mesh, collider.convex);
            }
            if (copy.Geometry == null)
            {
                return null;
            }
            Transform place = collider.transform;
            Vector3 scale = Vector3.Scale(place.lossyScale, new Vector3(1, 1, copy.IsInCoreAxes ? -1 : 1));
            GwShape shape = Axes.Shape(GwShapeKind.Geometry, place.position, place.rotation, scale);
            shape.Geometry = copy.Geometry.Id;
            shape.Sides = Physics.queriesHitBackfaces ? GwSides.Both : GwSides.Front;
            return shape;
        }

        public void Dispose()
        {
            foreach (Copy copy in copies.Values)
            {
                copy.Geometry?.Dispose();
            }
            copies.Clear();
        }

        private void PruneWhenDoubled()
        {
            if (copies.Count >= pruneAt)
            {
                foreach (var gone in copies.Where(entry => entry.Key.Mesh == null).ToList())
                {
                    gone.Value.Geometry?.Dispose();
                    copies.Remove(gone.Key);
                }
                pruneAt = 2 * copies.Count + 64;
            }
        }

        private sealed class Copy
        {
            private readonly int vertexCount;
            private readonly Bounds bounds;

            /// <summary>A generated mesh is read from its source only the first time, since it may be edited later.</summary>
            public Copy(Mesh mesh, bool convex)
            {
                vertexCount = mesh.vertexCount;
                bounds = mesh.bounds;
                IsInCoreAxes = Generated.TryGetValue(mesh, out Tuple<float[], int[]> source);
                Generated.Remove(mesh);
                if (IsInCoreAxes || mesh.isReadable)
                {
                    Span<float> positions = IsInCoreAxes ? source.Item1 : MemoryMarshal.Cast<Vector3, float>(mesh.vertices.AsSpan());
                    int[] indices = IsInCoreAxes ? source.Item2 : mesh.triangles;
                    bool isSmall = indices.Length <= 3 * MaxHullTriangles && positions.Length <= 9 * MaxHullTriangles;
                    Geometry = !convex ? Geometry.Mesh(positions, indices) : isSmall ? Geometry.Hull(positions) : null;
                }
            }

            /// <summary>Null if the mesh cannot be read.</summary>
            public Geometry Geometry { get; }

            public bool IsInCoreAxes { get; }

            public bool IsOf(Mesh mesh) =>
                vertexCount == mesh.vertexCount && bounds.center == mesh.bounds.center && bounds.extents == mesh.bounds.extents;
        }
    }
}
