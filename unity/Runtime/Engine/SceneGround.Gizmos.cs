using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    public sealed partial class SceneGround
    {
        private const double GizmoReach = 16;

        /// <summary>The bounds and spawn, and in play the cache: blue is cached, red casts, amber is queued.</summary>
        private void OnDrawGizmosSelected()
        {
            Gizmos.color = Color.white;
            Draw(settings.bounds, settings.spawn.y);
            Gizmos.DrawWireSphere(settings.spawn, 0.5f);
            if (ground == null)
            {
                return;
            }
            Component followed = focus.Count > 0 ? focus[0] : Camera.main;
            GwVec3 centre = Axes.ToCore(followed != null ? followed.transform.position : settings.spawn);
            // A square that is not cached has no height, so it borrows its neighbour's.
            float y = (float)centre.Y;
            foreach (GwDebugSquare square in ground.DebugSquares(centre.X, centre.Z, GizmoReach))
            {
                y = OrNull(square.Y) ?? y;
                Gizmos.color = square.State switch
                {
                    GwSquareState.Cached => new Color(0, 0.3f, 1),
                    GwSquareState.Casts => new Color(1, 0.15f, 0.1f),
                    _ => new Color(1, 0.7f, 0.1f),
                };
                Draw(Axes.ToUnity(square.Area), y);
            }
        }

        private static void Draw(Rect area, float y) =>
            Gizmos.DrawWireCube(new Vector3(area.center.x, y, area.center.y), new Vector3(area.width, 0, area.height));
    }
}
