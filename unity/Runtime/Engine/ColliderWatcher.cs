using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Reports static colliders to the core. Unity has no event for a new one, so it asks the physics.</summary>
    internal sealed class ColliderWatcher
    {
        private static readonly Vector3 Reach = new(100000, 30000, 100000);

        private readonly Ground ground;
        private readonly ColliderBook book;
        private Collider[] listed = new Collider[256];
        private int count;
        private HashSet<ulong> known = new();
        private HashSet<ulong> before = new();
        private int phase;

        public ColliderWatcher(Ground ground, ColliderBook book) => (this.ground, this.book) = (ground, book);

        /// <summary>Lists the colliders every <paramref name="period"/> ticks, and looks at a share in each.</summary>
        public void Tick(int period, int mask)
        {
            if (phase >= period || phase == 0)
            {
                List(mask);
                phase = 0;
            }
            for (int i = phase++; i < count; i += period)
            {
                Look(listed[i]);
            }
        }

        public void List(int mask)
        {
            int found;
            while ((found = Physics.OverlapBoxNonAlloc(
                Vector3.zero, Reach, listed, Quaternion.identity, mask, QueryTriggerInteraction.Ignore)) == listed.Length)
            {
                listed = new Collider[2 * found];
            }
            (before, known, count) = (known, before, 0);
            known.Clear();
            for (int i = 0; i < found; i++)
            {
                if (book.KindOf(listed[i]) == GwHitKind.Ground)
                {
                    Collider collider = listed[count++] = listed[i];
                    known.Add(book.IdOf(collider));
                    if (!before.Remove(book.IdOf(collider)))
                    {
                        Look(collider);
                    }
                }
            }
            foreach (ulong gone in before)
            {
                ground.WatchCollider(gone, ReadOnlySpan<GwShapeBox>.Empty);
            }
        }

        private void Look(Collider collider)
        {
            if (collider != null)
            {
                ground.WatchCollider(book.IdOf(collider), stackalloc GwShapeBox[] { BoxAround(collider) });
            }
        }

        private static GwShapeBox BoxAround(Collider collider) => collider switch
        {
            BoxCollider box => Place(new Bounds(box.center, box.size), collider.transform.localToWorldMatrix, 0),
            MeshCollider { sharedMesh: var mesh } when mesh != null =>
                Place(mesh.bounds, collider.transform.localToWorldMatrix, RuntimeHelpers.GetHashCode(mesh) + mesh.vertexCount),
            _ => Place(collider.bounds, Matrix4x4.identity, 0),
        };

        private static GwShapeBox Place(Bounds local, Matrix4x4 toWorld, int revision) => new()
        {
            Centre = Axes.ToCore(toWorld.MultiplyPoint3x4(local.center)),
            HalfX = Axes.ToCore(toWorld.MultiplyVector(new Vector3(local.extents.x, 0, 0))),
            HalfY = Axes.ToCore(toWorld.MultiplyVector(new Vector3(0, local.extents.y, 0))),
            HalfZ = Axes.ToCore(toWorld.MultiplyVector(new Vector3(0, 0, local.extents.z))),
            Revision = (uint)revision,
        };
    }
}
