using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    public delegate void SpawnHook(ref Spawn spawn);

    /// <summary>The ground at one point. The rest means something only if the status is Ground.</summary>
    public readonly struct GroundHit
    {
        internal GroundHit(GwAnswer status, Vector3 position, Vector3 normal, Collider collider) =>
            (Status, Position, Normal, Collider) = (status, position, normal, collider);

        public GwAnswer Status { get; }
        public Vector3 Position { get; }
        public Vector3 Normal { get; }
        public Collider Collider { get; }
    }

    /// <summary>Cached heights were dropped.</summary>
    public readonly struct GroundChange
    {
        internal GroundChange(GroundEvent change) =>
            (Reason, Area, Tiles) = (change.Text, change.Area is GwArea area ? Axes.ToUnity(area) : null, change.Tiles);

        /// <summary>"colliders", "engine.scene.entered", "invalidate", "settings" or a topic.</summary>
        public string Reason { get; }

        /// <summary>Where, with y for the world's z, or null for everywhere.</summary>
        public Rect? Area { get; }

        public int Tiles { get; }
    }

    /// <summary>Where the player starts.</summary>
    public struct Spawn
    {
        internal Spawn(GwSpawn spawn) =>
            (Position, Yaw, Known) = (Axes.ToUnity(spawn.Position), Axes.YawToUnity(spawn.Yaw), spawn.Known != 0);

        public Vector3 Position { get; set; }

        /// <summary>In degrees, as a Transform's.</summary>
        public float Yaw { get; set; }

        /// <summary>False while the ground under the spawn is not known.</summary>
        public bool Known { get; }
    }
}
