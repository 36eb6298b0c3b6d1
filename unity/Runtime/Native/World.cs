using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Groundwork.Native
{
    /// <summary>A change that the owner of a <see cref="World"/> must make.</summary>
    public readonly struct TileEvent
    {
        internal unsafe TileEvent(in GwTileEvent native) =>
            (Kind, Tile, Model, Message) = (native.Kind, native.Tile, native.Model != 0 ? new Model(native.Model) : null,
                native.Kind == GwTileEventKind.Failed ? OwnedHandle.Text(native.Message) : null);

        /// <summary>What happened.</summary>
        public GwTileEventKind Kind { get; }

        /// <summary>Which tile. Only its column and row are set unless it is ready.</summary>
        public GwTile Tile { get; }

        /// <summary>If the tile is ready, its model, placed from its position. The caller owns it.</summary>
        public Model Model { get; }

        /// <summary>Why the tile failed, or null.</summary>
        public string Message { get; }
    }

    /// <summary>
    /// Tiles that are made round some moving points, in the core's space and measured from
    /// <see cref="Origin"/>. Call it from one thread at a time, and never from its height function.
    /// </summary>
    public sealed unsafe class World : IDisposable
    {
        /// <summary>The most points that tiles can load round.</summary>
        public const int MaxFocusPoints = (int)Api.GW_WORLD_MAX_FOCUS;

        private readonly WorldHandle handle;
        private Problem[] problems = Array.Empty<Problem>();

        /// <summary>
        /// Starts a JSON recipe's threads. <paramref name="heightSource"/> takes the place of its terrain: it is given
        /// x and z whatever the origin, on several threads at once, and fails a tile with NaN or by throwing.
        /// </summary>
        public World(string recipe, string folder = "", Func<double, double, double> heightSource = null)
        {
            Status.CheckVersion();
            handle = new WorldHandle(Encoding.UTF8.GetBytes(recipe), folder, heightSource);
        }

        /// <summary>Where in the world the caller's origin lies. After setting it, move your objects the other way.</summary>
        public GwPoint Origin
        {
            get
            {
                GwPoint origin;
                Check(Api.gw_world_origin(handle.Id, &origin));
                return origin;
            }
            set => Check(Api.gw_world_set_origin(handle.Id, value.X, value.Z));
        }

        /// <summary>Sets the points that tiles load round. With none, every tile goes.</summary>
        public void SetFocus(ReadOnlySpan<GwPoint> points)
        {
            fixed (GwPoint* from = &MemoryMarshal.GetReference(points))
            {
                Check(Api.gw_world_set_focus(handle.Id, from, (nuint)points.Length));
            }
        }

        /// <summary>It never waits. New tiles are started only as finished ones are taken.</summary>
        public bool PollEvent(out TileEvent next)
        {
            GwTileEvent native;
            Check(Api.gw_world_poll_event(handle.Id, &native));
            next = new TileEvent(native);
            return next.Kind != GwTileEventKind.None;
        }

        /// <summary>Drops a tile, or forgets that it failed. It is made again if it is still wanted.</summary>
        public void Evict(int column, int row) => Check(Api.gw_world_evict(handle.Id, column, row));

        /// <summary>Gives a ground the loaded tiles' terrain and roads. Call it every frame.</summary>
        public void UpdateGround(Ground ground) => Check(Api.gw_world_update_ground(handle.Id, ground.Id));

        /// <summary>Drops what a ground has cached where a tile's colliders may reach. Call it when they are made.</summary>
        public void RefreshGround(Ground ground, int column, int row) => Check(Api.gw_world_refresh_ground(handle.Id, ground.Id, column, row));

        /// <summary>Takes back all that <see cref="UpdateGround"/> gave.</summary>
        public void LeaveGround(Ground ground) => Check(Api.gw_world_leave_ground(handle.Id, ground.Id));

        /// <summary>The loaded tile under a point, or null.</summary>
        public GwTile? TileAt(GwPoint point)
        {
            GwTile tile;
            Check(Api.gw_world_tile_at(handle.Id, point.X, point.Z, &tile));
            return tile.Detail != GwDetail.None ? tile : null;
        }

        /// <summary>Whether the ground at a point is final, given the tiles whose colliders are still being made.</summary>
        public bool IsSolidAt(GwPoint point, ReadOnlySpan<GwTile> unfinished = default)
        {
            uint isSolid;
            fixed (GwTile* first = &MemoryMarshal.GetReference(unfinished))
            {
                Check(Api.gw_world_is_solid_at(handle.Id, point.X, point.Z, first, (nuint)unfinished.Length, &isSolid));
            }
            return isSolid != 0;
        }

        /// <summary>The height of the carved terrain, or null where no tile is loaded.</summary>
        public double? HeightAt(GwPoint point)
        {
            double y;
            Check(Api.gw_world_height_at(handle.Id, point.X, point.Z, &y));
            return double.IsNaN(y) ? null : y;
        }

        /// <summary>The nearest point on the middle line of a loaded road, or null.</summary>
        public GwVec3? NearestRoadPoint(GwPoint point)
        {
            GwVec3 found;
            Check(Api.gw_world_nearest_road_point(handle.Id, point.X, point.Z, &found));
            return double.IsNaN(found.Y) ? null : found;
        }

        /// <summary>The lot whose building covers a point, and its index among its tile's lots, or null.</summary>
        public (int Index, GwLot Lot)? LotAt(GwPoint point)
        {
            GwLot lot;
            int index;
            Check(Api.gw_world_lot_at(handle.Id, point.X, point.Z, &lot, &index));
            return index >= 0 ? (index, lot) : null;
        }

        /// <summary>A loaded tile's streets and lots, whose coordinates take no account of <see cref="Origin"/>. The caller owns the result.</summary>
        public Plan GetTilePlan(int column, int row)
        {
            ulong id;
            Check(Api.gw_world_tile_plan(handle.Id, column, row, &id));
            return new Plan(id);
        }

        /// <summary>The way along loaded roads. It is empty if none joins the two places.</summary>
        public GwVec3[] Route(GwPoint from, GwPoint to)
        {
            nuint count;
            Check(Api.gw_world_route(handle.Id, &from, &to, null, 0, &count));
            var points = new GwVec3[(int)count];
            fixed (GwVec3* first = points)
            {
                Check(Api.gw_world_route(handle.Id, &from, &to, first, count, &count));
            }
            return points;
        }

        /// <summary>Whether a route gets as near to a point as the world's roads do, and does not stop short.</summary>
        public bool RouteReaches(GwPoint point)
        {
            uint reaches;
            Check(Api.gw_world_route_reaches(handle.Id, point.X, point.Z, &reaches));
            return reaches != 0;
        }

        /// <summary>Gaps in the heightmap, and no road in the first view that loaded. The list only grows.</summary>
        public IReadOnlyList<Problem> GetProblems()
        {
            nuint count;
            Check(Api.gw_world_problems(handle.Id, null, 0, &count));
            if ((int)count > problems.Length)
            {
                problems = Problem.ListOf(handle.Id, Api.gw_world_problems, Api.gw_world_problem_infos);
            }
            return problems;
        }

        /// <summary>How the tiles stand.</summary>
        public GwWorldStats Stats()
        {
            GwWorldStats stats;
            Check(Api.gw_world_stats(handle.Id, &stats, (nuint)sizeof(GwWorldStats)));
            return stats;
        }

        /// <summary>Cancels the work and waits for the threads. From a height function it throws, and the world lives on.</summary>
        public void Dispose()
        {
            if (!handle.IsClosed)
            {
                Check(Api.gw_world_destroy(handle.Id));
                handle.Dispose();
            }
        }

        internal void SetSchedule(Schedule schedule) => Check(Api.gw_world_set_schedule(handle.Id, schedule.Id, GwAbilities.None));

        internal LotInfo LotInfoAt(GwPoint point)
        {
            GwLotInfo info;
            int index;
            Check(Api.gw_world_lot_info_at(handle.Id, point.X, point.Z, &info, &index));
            return index >= 0 ? new LotInfo(info) : default;
        }

        internal void SetStreetMap(StreetMapHandle map)
        {
            using OwnedHandle.Lease lease = map.Handle.Borrow();
            Check(Api.gw_world_set_street_map(handle.Id, lease.Id));
        }

        internal void Feed() => Check(Api.gw_world_feed(handle.Id));

        private void Check(GwStatus status)
        {
            Status.Check(status);
            GC.KeepAlive(handle);
        }
    }
}
