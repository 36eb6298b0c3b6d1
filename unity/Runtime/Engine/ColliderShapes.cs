using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Unity's static colliders as the core's shapes. The core checks each against a few rays.</summary>
    internal sealed class ColliderShapes : IShapeSource, IDisposable
    {
        /// <summary>Further up and down than any setting lets ground lie, in metres.</summary>
        private const float Reach = 30000;

        private readonly ColliderBook book;
        private readonly MeshShapes meshes = new();
        private readonly TerrainShapes terrains = new();
        private Collider[] found = new Collider[256];

        public ColliderShapes(ColliderBook book) => this.book = book;

        public int Mask { get; set; }

        /// <summary>Why a collider is likely to be unreadable, and what the user can do about it.</summary>
        public static string Advice(Collider collider) => collider switch
        {
            MeshCollider { sharedMesh: { isReadable: false } } => "Turn on Read/Write in its mesh's import settings.",
            MeshCollider { convex: true } => "Turn off Convex, or give it a mesh of at most 255 triangles.",
            TerrainCollider => "Its trees have colliders, or its heights disagree with Unity's rays. Only there do queries cast.",
            _ => "Use a box, sphere, capsule, mesh or terrain collider that no parent skews.",
        };

        public void List(GwArea area, List<GwBody> bodies)
        {
            Rect square = Axes.ToUnity(area);
            var centre = new Vector3(square.center.x, 0, square.center.y);
            var halfSize = new Vector3(square.width / 2, Reach, square.height / 2);
            int count;
            while ((count = Physics.OverlapBoxNonAlloc(
                centre, halfSize, found, Quaternion.identity, Mask, QueryTriggerInteraction.Ignore)) == found.Length)
            {
                found = new Collider[2 * count];
            }
            foreach (Collider collider in found.AsSpan(0, count))
            {
                if (book.KindOf(collider) == GwHitKind.Ground)
                {
                    (GwVec3 min, GwVec3 max) = Axes.ToCore(collider.bounds);
                    bodies.Add(new GwBody { Id = book.IdOf(collider), Revision = RevisionOf(collider), Min = min, Max = max, Check = 1 });
                }
            }
        }

        public void Read(ulong body, GwArea area, List<GwShape> shapes)
        {
            Collider collider = book.Find(body);
            if (collider == null)
            {
                return;
            }
            if (collider is TerrainCollider land)
            {
                terrains.Read(land, Axes.ToUnity(area), shapes);
            }
            else
            {
                shapes.Add((collider is MeshCollider mesh ? meshes.Read(mesh) : Solid(collider)) ?? Axes.Unreadable(collider.bounds));
            }
            for (int i = 0; i < shapes.Count; i++)
            {
                GwShape shape = shapes[i];
                shape.Collider = body;
                shapes[i] = shape;
            }
        }

        /// <summary>Has meshes and trees copied again when they are next read.</summary>
        public void Dispose()
        {
            meshes.Dispose();
            terrains.Dispose();
        }

        /// <summary>The physics turns a solid, but scales it only along its own axes and keeps a round one round.</summary>
        private static GwShape? Solid(Collider collider)
        {
            Transform place = collider.transform;
            Vector3 lossy = place.lossyScale;
            var scale = new Vector3(Math.Abs(lossy.x), Math.Abs(lossy.y), Math.Abs(lossy.z));
            GwShape shape;
            switch (collider)
            {
                case BoxCollider box:
                    shape = Axes.Shape(GwShapeKind.Box, place.TransformPoint(box.center), place.rotation, Vector3.Scale(box.size, scale) / 2);
                    shape.HalfSize = new GwVec3 { X = 1, Y = 1, Z = 1 };
                    return shape;
                case SphereCollider sphere:
                    shape = Axes.Shape(GwShapeKind.Sphere, place.TransformPoint(sphere.center), place.rotation, Vector3.one);
                    shape.Radius = Math.Abs(sphere.radius) * Math.Max(scale.x, Math.Max(scale.y, scale.z));
                    return shape;
                case CapsuleCollider capsule:
                    int along = capsule.direction;
                    shape = Axes.Shape(GwShapeKind.Capsule, place.TransformPoint(capsule.center), place.rotation, Vector3.one);
                    shape.Radius = Math.Abs(capsule.radius) * Math.Max(scale[(along + 1) % 3], scale[(along + 2) % 3]);
                    shape.HalfHeight = Math.Max(0, Math.Abs(capsule.height) * scale[along] / 2 - shape.Radius);
                    (shape.AxisX, shape.AxisY) = along == 0 ? (shape.AxisY, shape.AxisX) : (shape.AxisX, shape.AxisY);
                    (shape.AxisZ, shape.AxisY) = along == 2 ? (shape.AxisY, shape.AxisZ) : (shape.AxisZ, shape.AxisY);
                    return shape;
                default:
                    return null;
            }
        }

        /// <summary>The bounds change with nearly any edit, and the rest catches a turn or a swap within them.</summary>
        private static ulong RevisionOf(Collider collider)
        {
            ulong revision = collider switch
            {
                MeshCollider { sharedMesh: var mesh } each when mesh != null =>
                    (ulong)RuntimeHelpers.GetHashCode(mesh) << 32 | (uint)mesh.vertexCount << 1 | (each.convex ? 1u : 0u),
                TerrainCollider land => (uint)RuntimeHelpers.GetHashCode(land.terrainData),
                _ => 0,
            };
            Bounds bounds = collider.bounds;
            Quaternion turn = collider.transform.rotation;
            Vector3 scale = collider.transform.lossyScale;
            Span<float> numbers = stackalloc float[]
            {
                bounds.center.x, bounds.center.y, bounds.center.z, bounds.extents.x, bounds.extents.y, bounds.extents.z,
                turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z,
            };
            foreach (float number in numbers)
            {
                revision = (revision ^ (uint)BitConverter.SingleToInt32Bits(number)) * 0x9E3779B97F4A7C15;
                revision ^= revision >> 32;
            }
            return revision;
        }
    }
}
