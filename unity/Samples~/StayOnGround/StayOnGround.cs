using System;
using UnityEngine;

namespace Groundwork.Samples
{
    /// <summary>Keeps this object's children on the ground, however they are moved.</summary>
    public sealed class StayOnGround : MonoBehaviour
    {
        public SceneGround ground;

        private Vector2[] points = Array.Empty<Vector2>();
        private float[] heights = Array.Empty<float>();

        private void LateUpdate()
        {
            Array.Resize(ref points, transform.childCount);
            Array.Resize(ref heights, transform.childCount);
            for (int i = 0; i < points.Length; i++)
            {
                Vector3 position = transform.GetChild(i).position;
                points[i] = new Vector2(position.x, position.z);
            }
            ground.GroundYMany(points, heights);
            for (int i = 0; i < points.Length; i++)
            {
                if (!float.IsNaN(heights[i]))
                {
                    transform.GetChild(i).position = new Vector3(points[i].x, heights[i], points[i].y);
                }
            }
        }
    }
}
