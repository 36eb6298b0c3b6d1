using System;
using System.Runtime.InteropServices;

namespace Groundwork.Native
{
    public sealed unsafe partial class Ground
    {
        /// <summary>The height of the highest ground. A cached answer allocates nothing.</summary>
        public GwHeight GroundY(double x, double z)
        {
            GwRays rays = Rays();
            GwHeight height;
            Check(Api.gw_ground_y(handle.Id, &rays, x, z, &height));
            return height;
        }

        /// <summary><see cref="GroundY"/> for each point, with their rays cast together.</summary>
        public void GroundYMany(ReadOnlySpan<GwPoint> points, Span<GwHeight> heights)
        {
            if (heights.Length < points.Length)
            {
                throw new ArgumentException("There are fewer heights than points.", nameof(heights));
            }
            GwRays rays = Rays();
            fixed (GwPoint* from = &MemoryMarshal.GetReference(points))
            fixed (GwHeight* to = heights)
            {
                Check(Api.gw_ground_y_many(handle.Id, &rays, from, (nuint)points.Length, to));
            }
        }

        /// <summary>The floor under a position, beneath any roof or bridge.</summary>
        public GwHeight GroundYBelow(GwVec3 position)
        {
            GwRays rays = Rays();
            GwHeight height;
            Check(Api.gw_ground_y_below(handle.Id, &rays, &position, &height));
            return height;
        }

        /// <summary><see cref="GroundYBelow"/> for each position, with their rays cast together.</summary>
        public void GroundYBelowMany(ReadOnlySpan<GwVec3> positions, Span<GwHeight> heights)
        {
            if (heights.Length < positions.Length)
            {
                throw new ArgumentException("There are fewer heights than positions.", nameof(heights));
            }
            GwRays rays = Rays();
            fixed (GwVec3* from = &MemoryMarshal.GetReference(positions))
            fixed (GwHeight* to = heights)
            {
                Check(Api.gw_ground_y_below_many(handle.Id, &rays, from, (nuint)positions.Length, to));
            }
        }

        /// <summary>The height, normal and collider at a point.</summary>
        public GwGroundHit GroundAt(double x, double z)
        {
            GwRays rays = Rays();
            GwGroundHit surface;
            Check(Api.gw_ground_at(handle.Id, &rays, x, z, &surface));
            return surface;
        }

        /// <summary>Casts one ray now, past the cache.</summary>
        public GwGroundHit Cast(double x, double z)
        {
            GwRays rays = Rays();
            GwGroundHit surface;
            Check(Api.gw_ground_cast(handle.Id, &rays, x, z, &surface));
            return surface;
        }

        /// <summary>On the roads that were set. Without any, it is the ground under the point, or the point itself.</summary>
        public GwVec3 NearestRoadPoint(GwVec3 point)
        {
            GwRays rays = Rays();
            GwVec3 nearest;
            Check(Api.gw_ground_nearest_road_point(handle.Id, &rays, &point, &nearest));
            return nearest;
        }

        /// <summary>Where the player starts. Until it is known, ask again after a tick.</summary>
        public GwSpawn DefaultSpawn()
        {
            GwRays rays = Rays();
            GwSpawn spawn;
            Check(Api.gw_ground_default_spawn(handle.Id, &rays, HookPointer, rays.User, &spawn));
            return spawn;
        }

        /// <summary>The limits of the world: the bounds across, and the span of a ray in height.</summary>
        public GwBounds WorldBounds()
        {
            GwBounds bounds;
            Check(Api.gw_ground_world_bounds(handle.Id, &bounds));
            return bounds;
        }

        /// <summary>Whether a point lies over the bounds, at any height.</summary>
        public bool Inside(GwVec3 point)
        {
            uint inside;
            Check(Api.gw_ground_inside(handle.Id, &point, &inside));
            return inside != 0;
        }

        /// <summary>Whether an entity id starts with one of the ignored prefixes.</summary>
        public bool Ignores(string entity)
        {
            using var text = new Utf8Strings(new[] { entity });
            uint ignored;
            Check(Api.gw_ground_ignores(handle.Id, text.Items[0], &ignored));
            return ignored != 0;
        }

        /// <summary>What the service holds now and has done so far.</summary>
        public GwGroundStats Stats()
        {
            GwGroundStats stats;
            Check(Api.gw_ground_stats(handle.Id, &stats, (nuint)sizeof(GwGroundStats)));
            return stats;
        }

        /// <summary>The cache's squares near a point, for drawing.</summary>
        public GwDebugSquare[] DebugSquares(double x, double z, double reach)
        {
            nuint count;
            Check(Api.gw_ground_debug_squares(handle.Id, x, z, reach, null, 0, &count));
            var squares = new GwDebugSquare[count];
            fixed (GwDebugSquare* to = squares)
            {
                Check(Api.gw_ground_debug_squares(handle.Id, x, z, reach, to, count, &count));
            }
            return squares;
        }
    }
}
