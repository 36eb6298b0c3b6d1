using System;
using System.Runtime.InteropServices;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    // The height queries work on any thread, and cast only on the main one.
    public sealed partial class SceneGround
    {
        private delegate void BatchQuery<T>(Ground ground, Span<T> asked, Span<GwHeight> answers);

        /// <summary>Raised once per scene, with the spawn on the ground. A handler may change it.</summary>
        public event SpawnHook ChoosingSpawn;

        /// <summary>The height of the highest ground, or null if there is none or it is not known yet.</summary>
        public float? GroundY(float x, float z)
        {
            GwPoint point = Axes.ToCore(x, z);
            return OrNull(Service.GroundY(point.X, point.Z).Y);
        }

        /// <summary><see cref="GroundY"/> for each (x, z), with NaN in place of null.</summary>
        public void GroundYMany(ReadOnlySpan<Vector2> points, Span<float> heights) =>
            AskMany(points, heights, point => Axes.ToCore(point.x, point.y), (ground, asked, answers) => ground.GroundYMany(asked, answers));

        /// <summary><see cref="GroundYBelow"/> for each position, with NaN in place of null.</summary>
        public void GroundYBelowMany(ReadOnlySpan<Vector3> positions, Span<float> heights) =>
            AskMany(positions, heights, at => Axes.ToCore(at), (ground, asked, answers) => ground.GroundYBelowMany(asked, answers));

        /// <summary>The floor under a position, beneath any roof or bridge.</summary>
        public float? GroundYBelow(Vector3 position) => OrNull(Service.GroundYBelow(Axes.ToCore(position)).Y);

        /// <summary>The answer, position, normal and collider at a point.</summary>
        public GroundHit GroundAt(float x, float z)
        {
            GwPoint point = Axes.ToCore(x, z);
            GwGroundHit found = Service.GroundAt(point.X, point.Z);
            return new GroundHit(
                found.Answer, new Vector3(x, (float)found.Y, z), Axes.ToUnity(found.Normal), book.Find(found.Collider));
        }

        /// <summary>Casts one ray now, past the cache.</summary>
        public float? Cast(float x, float z)
        {
            GwPoint point = Axes.ToCore(x, z);
            return OrNull(Service.Cast(point.X, point.Z).Y);
        }

        /// <summary>On the roads that were added. Without any, it is the ground under the point, or the point itself.</summary>
        public Vector3 NearestRoadPoint(Vector3 point) => Axes.ToUnity(Service.NearestRoadPoint(Axes.ToCore(point)));

        /// <summary>Where the player starts. Until it is known, ask again after a tick.</summary>
        public Spawn DefaultSpawn() => new(Service.DefaultSpawn());

        /// <summary>The limits of the world: the bounds across, and the span of a ray in height.</summary>
        public Bounds WorldBounds()
        {
            GwBounds limits = Service.WorldBounds();
            var bounds = new Bounds(Axes.ToUnity(limits.Min), Vector3.zero);
            bounds.Encapsulate(Axes.ToUnity(limits.Max));
            return bounds;
        }

        /// <summary>The longer side of the bounds.</summary>
        public float Extent() => (float)Service.WorldBounds().Extent;

        /// <summary>Whether a point lies over the bounds, at any height.</summary>
        public bool Inside(Vector3 point) => Service.Inside(Axes.ToCore(point));

        /// <summary>Queues the tiles over an area, whose y is the world's z, and returns how many.</summary>
        public int Prefetch(Rect area) => Service.Prefetch(Axes.ToCore(area));

        /// <summary>Drops the tiles that touch an area, or with null all, and returns how many.</summary>
        public int Invalidate(Rect? area = null) => Dropped(Service.Invalidate(area is Rect box ? Axes.ToCore(box) : null));

        /// <summary>Drops the tiles that touch a circle, and returns how many.</summary>
        public int Invalidate(Vector3 centre, float radius) => Dropped(Service.Invalidate(Axes.ToCore(centre.x, centre.z), radius));

        /// <summary>Drops the cache if the topic is listed in the settings.</summary>
        public int Publish(string topic) => Service.Publish(topic) is > 0 and int tiles ? Dropped(tiles) : 0;

        /// <summary>What the service holds now and has done so far.</summary>
        public GwGroundStats Stats() => Service.Stats();

        /// <summary>The change that was announced may have been made to a mesh, so none is trusted.</summary>
        private int Dropped(int tiles)
        {
            shapes.Dispose();
            return tiles;
        }

        private void AskMany<TPlace, TCore>(ReadOnlySpan<TPlace> places, Span<float> heights, Func<TPlace, TCore> toCore, BatchQuery<TCore> ask)
            where TCore : unmanaged
        {
            if (heights.Length < places.Length)
            {
                throw new ArgumentException("There are fewer heights than points.", nameof(heights));
            }
            Span<TPlace> given = MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(places), places.Length);
            Span<TCore> asked = stackalloc TCore[256];
            Span<GwHeight> answers = stackalloc GwHeight[asked.Length];
            for (int start = 0; start < places.Length; start += asked.Length)
            {
                int count = Math.Min(asked.Length, places.Length - start);
                for (int i = 0; i < count; i++)
                {
                    asked[i] = toCore(given[start + i]);
                }
                ask(Service, asked.Slice(0, count), answers);
                for (int i = 0; i < count; i++)
                {
                    heights[start + i] = (float)answers[i].Y;
                }
            }
        }

        private GwSpawn RunSpawnHook(GwSpawn offered)
        {
            var spawn = new Spawn(offered);
            ChoosingSpawn?.Invoke(ref spawn);
            // An untouched position keeps its full precision, by which the core knows it.
            if (spawn.Position != Axes.ToUnity(offered.Position))
            {
                offered.Position = Axes.ToCore(spawn.Position);
            }
            offered.Yaw = Axes.YawToCore(spawn.Yaw);
            return offered;
        }

        private static float? OrNull(double y) => double.IsNaN(y) ? null : (float)y;
    }
}
