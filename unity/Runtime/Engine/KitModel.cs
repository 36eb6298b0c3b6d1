using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Groundwork
{
    /// <summary>A kit's prefab, and the meshes that it shows from close by.</summary>
    internal sealed class KitModel
    {
        private readonly HashSet<Renderer> coarser = new();

        /// <summary>With no prefab it is empty, which the core refuses by name.</summary>
        public KitModel(GameObject prefab)
        {
            Prefab = prefab;
            if (prefab != null)
            {
                Gather(prefab.transform);
            }
        }

        public GameObject Prefab { get; }

        public List<(Mesh Mesh, MeshRenderer Renderer)> Parts { get; } = new();

        /// <summary>The box round its parts, where their own transforms put them.</summary>
        public Bounds Measure()
        {
            Vector3[] corners = Parts.SelectMany(part => Corners(part.Mesh.bounds).Select(corner => part.Renderer.transform.TransformPoint(corner))).ToArray();
            var box = new Bounds(corners.FirstOrDefault(), Vector3.zero);
            foreach (Vector3 corner in corners)
            {
                box.Encapsulate(corner);
            }
            return box;
        }

        private static IEnumerable<Vector3> Corners(Bounds box) => Enumerable.Range(0, 8).Select(
            bits => box.center - box.extents + Vector3.Scale(box.extents * 2, new Vector3(bits & 1, bits >> 1 & 1, bits >> 2)));

        // Nothing in an asset is active in a hierarchy, so this asks each object itself.
        private void Gather(Transform node)
        {
            if (node.TryGetComponent(out LODGroup group))
            {
                LOD[] levels = group.GetLODs();
                coarser.UnionWith(levels.Skip(1).SelectMany(level => level.renderers).Except(levels.Take(1).SelectMany(level => level.renderers)));
            }
            if (node.TryGetComponent(out MeshRenderer renderer) && renderer.enabled && !coarser.Contains(renderer)
                && node.TryGetComponent(out MeshFilter filter) && filter.sharedMesh != null)
            {
                Parts.Add((filter.sharedMesh, renderer));
            }
            foreach (Transform child in Enumerable.Range(0, node.childCount).Select(node.GetChild).Where(child => child.gameObject.activeSelf))
            {
                Gather(child);
            }
        }
    }
}
