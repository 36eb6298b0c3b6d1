using System;
using System.Runtime.InteropServices;

namespace Groundwork.Native
{
    /// <summary>Something that happened to a <see cref="Ground"/>.</summary>
    public readonly struct GroundEvent
    {
        internal unsafe GroundEvent(in GwGroundEvent native)
        {
            Kind = native.Kind;
            Text = native.Kind == GwGroundEventKind.None ? "" : Marshal.PtrToStringUTF8((IntPtr)native.Text);
            Area = native.HasArea != 0 ? native.Area : null;
            Tiles = (int)native.Tiles;
        }

        /// <summary>What happened.</summary>
        public GwGroundEventKind Kind { get; }

        /// <summary>The reason for a change, or the text of a warning.</summary>
        public string Text { get; }

        /// <summary>Where, or null for everywhere.</summary>
        public GwArea? Area { get; }

        /// <summary>How many tiles went.</summary>
        public int Tiles { get; }
    }

    public sealed unsafe partial class Ground
    {
        /// <summary>For a host that has only rays: spends one tick's, or without a caster leaves them for <see cref="TakeRays"/>.</summary>
        public void Tick()
        {
            GwRays rays = Rays();
            Check(Api.gw_ground_tick(handle.Id, &rays));
        }

        /// <summary>Fills the start of <paramref name="rays"/>, and returns how many there are.</summary>
        public int TakeRays(Span<GwRay> rays)
        {
            nuint count;
            fixed (GwRay* to = rays)
            {
                Check(Api.gw_ground_take_rays(handle.Id, to, (nuint)rays.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Answers a ticket, and says whether it was still wanted.</summary>
        public bool SubmitRay(ulong ticket, GwHit hit)
        {
            nuint accepted;
            Check(Api.gw_ground_submit_rays(handle.Id, &ticket, &hit, 1, &accepted));
            return accepted == 1;
        }

        /// <summary>Sets the points, 256 at most, round which tiles are filled first and kept.</summary>
        public void SetFocus(ReadOnlySpan<GwPoint> points)
        {
            fixed (GwPoint* from = &MemoryMarshal.GetReference(points))
            {
                Check(Api.gw_ground_set_focus(handle.Id, from, (nuint)points.Length));
            }
        }

        /// <summary>Queues the tiles over an area, and returns how many were not cached yet.</summary>
        public int Prefetch(GwArea area)
        {
            nuint tiles;
            Check(Api.gw_ground_prefetch(handle.Id, &area, &tiles));
            return (int)tiles;
        }

        /// <summary>Drops the tiles that touch an area, or with null all, and returns how many.</summary>
        public int Invalidate(GwArea? area = null)
        {
            GwArea box = area.GetValueOrDefault();
            nuint tiles;
            Check(Api.gw_ground_invalidate(handle.Id, area.HasValue ? &box : null, &tiles));
            return (int)tiles;
        }

        /// <summary>Drops the tiles that touch a circle, and returns how many.</summary>
        public int Invalidate(GwPoint centre, double radius)
        {
            nuint tiles;
            Check(Api.gw_ground_invalidate_circle(handle.Id, centre.X, centre.Z, radius, &tiles));
            return (int)tiles;
        }

        /// <summary>Drops every tile if the topic is listed in the settings, and returns how many.</summary>
        public int Publish(string topic)
        {
            using var text = new Utf8Strings(new[] { topic });
            nuint tiles;
            Check(Api.gw_ground_publish(handle.Id, text.Items[0], &tiles));
            return (int)tiles;
        }

        /// <summary>Forgets the last scene's tiles, queue and spawn, and returns how many tiles went.</summary>
        public int EnterScene()
        {
            nuint tiles;
            Check(Api.gw_ground_enter_scene(handle.Id, &tiles));
            return (int)tiles;
        }

        /// <summary>Tells where a static collider's shapes are now. With none, it has gone.</summary>
        public void WatchCollider(ulong collider, ReadOnlySpan<GwShapeBox> shapes)
        {
            fixed (GwShapeBox* from = &MemoryMarshal.GetReference(shapes))
            {
                Check(Api.gw_ground_watch_collider(handle.Id, collider, from, (nuint)shapes.Length));
            }
        }

        /// <summary>Makes a heightfield ground, in place of any other with this id, which queries give as its collider.</summary>
        public void SetHeightfield(ulong id, Heightfield field)
        {
            using OwnedHandle.Lease lease = field.Handle.Borrow();
            Check(Api.gw_ground_set_heightfield(handle.Id, id, lease.Id));
        }

        /// <summary>Takes away the heightfield with this id, if there is one.</summary>
        public void RemoveHeightfield(ulong id) => Check(Api.gw_ground_remove_heightfield(handle.Id, id));

        /// <summary>Gives NearestRoadPoint a plan's roads, moved by an offset, in place of any others with this id.</summary>
        public void SetRoads(ulong id, Plan plan, GwVec3 offset = default)
        {
            using OwnedHandle.Lease lease = plan.Handle.Borrow();
            Check(Api.gw_ground_set_roads(handle.Id, id, lease.Id, &offset));
        }

        /// <summary>Takes away the roads with this id, if there are any.</summary>
        public void RemoveRoads(ulong id) => Check(Api.gw_ground_remove_roads(handle.Id, id));

        /// <summary>Takes the oldest event, and says whether there was one.</summary>
        public bool PollEvent(out GroundEvent next)
        {
            GwGroundEvent native;
            Check(Api.gw_ground_poll_event(handle.Id, &native));
            next = new GroundEvent(native);
            return next.Kind != GwGroundEventKind.None;
        }
    }
}
