using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>The lanes and footways of a city or a world, in world space. It follows its component, and any thread may use it.</summary>
    public sealed class StreetMap
    {
        internal StreetMap()
        {
        }

        internal StreetMapHandle Core { get; } = new();

        /// <summary>The ids of every lane, or of every footway in both directions.</summary>
        public ulong[] Ways(GwTravelMode mode) => Core.Ways(mode);

        /// <summary>The way with an id, or null if the map lacks it now.</summary>
        public Way GetWay(ulong id) => Core.Way(id) is { Kind: not GwWayKind.None } found ? new Way(Core, id, found) : null;

        /// <summary>The nearest place on a lane or a footway, seen from above. A way that runs against <paramref name="heading"/> counts as 8 m further off.</summary>
        public WaySpot? Nearest(GwTravelMode mode, Vector3 point, Vector3 heading = default) =>
            Core.Nearest(mode, Axes.ToCore(point), Axes.ToCore(heading)) is { Way: not 0 } found ? new WaySpot(found) : null;

        /// <summary>The quickest route between the places nearest to two points.</summary>
        public WayRoute Route(GwTravelMode mode, Vector3 from, Vector3 to) => new(Core.Route(mode, Axes.ToCore(from), Axes.ToCore(to)));

        /// <summary>Whether a lane may be entered at a time on your own clock. One without lights always may.</summary>
        public bool IsGreen(ulong lane, double seconds) => Core.IsGreen(lane, seconds);
    }
}
