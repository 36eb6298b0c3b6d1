using System;
using Groundwork.Native;
using Unity.Collections;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Unity's physics as the core's rays.</summary>
    internal sealed class PhysicsRays : IRayCaster
    {
        /// <summary>Fewer rays than this are not worth scheduling a job for.</summary>
        private const int RaysPerJob = 32;

        /// <summary>A hit from further than this, in metres, is blurred by single precision, and is cast again.</summary>
        private const double Near = 32;

        private readonly ColliderBook book;
        private RaycastHit[] crossed = new RaycastHit[16];
        private GwHit[] converted = new GwHit[16];

        public PhysicsRays(ColliderBook book) => this.book = book;

        public int Mask { get; set; }

        public void Cast(Span<GwRay> rays, Span<GwHit> hits)
        {
            if (rays.Length >= RaysPerJob)
            {
                CastBatch(rays, hits);
            }
            for (int i = 0; i < rays.Length; i++)
            {
                hits[i] = FromNear(rays[i], rays.Length >= RaysPerJob ? hits[i] : CastThrough(rays[i]));
            }
        }

        private GwHit FromNear(GwRay ray, GwHit hit)
        {
            while (hit.Kind == GwHitKind.Ground && ray.Top - hit.Y > Near)
            {
                ray.Top = hit.Y + Near / 2;
                hit = CastThrough(ray);
            }
            return hit;
        }

        private void CastBatch(Span<GwRay> rays, Span<GwHit> hits)
        {
            var commands = new NativeArray<RaycastCommand>(rays.Length, Allocator.TempJob);
            var nearest = new NativeArray<RaycastHit>(rays.Length, Allocator.TempJob);
            try
            {
                var query = new QueryParameters(Mask, false, QueryTriggerInteraction.Ignore, Physics.queriesHitBackfaces);
                for (int i = 0; i < rays.Length; i++)
                {
                    commands[i] = new RaycastCommand(Origin(rays[i]), Vector3.down, query, Length(rays[i]));
                }
                RaycastCommand.ScheduleBatch(commands, nearest, RaysPerJob, 1).Complete();
                for (int i = 0; i < rays.Length; i++)
                {
                    GwHit first = Convert(nearest[i]);
                    hits[i] = first.Kind is GwHitKind.Ground or GwHitKind.Miss ? first : CastThrough(rays[i]);
                }
            }
            finally
            {
                commands.Dispose();
                nearest.Dispose();
            }
        }

        private GwHit CastThrough(GwRay ray)
        {
            int count;
            // A full buffer may have left out the nearest hit.
            while ((count = Physics.RaycastNonAlloc(
                Origin(ray), Vector3.down, crossed, Length(ray), Mask, QueryTriggerInteraction.Ignore)) == crossed.Length)
            {
                (crossed, converted) = (new RaycastHit[2 * count], new GwHit[2 * count]);
            }
            for (int i = 0; i < count; i++)
            {
                converted[i] = Convert(crossed[i]);
            }
            return Ground.ResolveHits(converted.AsSpan(0, count));
        }

        private GwHit Convert(RaycastHit hit)
        {
            Collider collider = hit.collider;
            if (collider == null)
            {
                return new GwHit { Kind = GwHitKind.Miss };
            }
            GwHitKind kind = book.KindOf(collider);
            ulong id = kind == GwHitKind.Ground ? book.IdOf(collider) : 0;
            return new GwHit { Kind = kind, Y = hit.point.y, Normal = Axes.ToCore(hit.normal), Collider = id };
        }

        private static Vector3 Origin(GwRay ray) => Axes.ToUnity(ray.X, ray.Top, ray.Z);

        private static float Length(GwRay ray) => (float)(ray.Top - ray.Bottom);
    }
}
