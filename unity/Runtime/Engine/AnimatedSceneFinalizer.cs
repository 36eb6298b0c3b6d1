using System;
using System.Collections.Generic;
using System.Linq;
using Groundwork.Native;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Groundwork
{
    /// <summary>Owns the most recently used prototypes, by their prefabs or any other key. Use it on the main thread.</summary>
    public sealed class AnimatedSceneCache : PrototypeCache<GameObject>
    {
        /// <summary>Holds <paramref name="capacity"/> prototypes, 1 to 65,536.</summary>
        public AnimatedSceneCache(int capacity = 64) : base(new AnimatedSceneFinalizer.GameObjects(), capacity)
        {
        }
    }

    /// <summary>
    /// Turns an animated prefab into a prototype, or destroys the instance. What it instantiates is
    /// inactive, so no Awake has run. Use it on the main thread.
    /// </summary>
    public sealed class AnimatedSceneFinalizer : SceneFinalizer<GameObject>
    {
        /// <summary>Starts neither strict nor matching by name.</summary>
        public AnimatedSceneFinalizer() : base(new GameObjects())
        {
        }

        internal sealed class GameObjects : ISceneHost
        {
            public object Instantiate(object scene)
            {
                if (scene is not GameObject prefab)
                {
                    return null;
                }
                // Beneath an inactive parent, Awake waits until the prototype is really used.
                var holder = new GameObject();
                holder.SetActive(false);
                GameObject root = Object.Instantiate(prefab, holder.transform, false);
                root.name = prefab.name;
                root.SetActive(false);
                root.transform.SetParent(null, false);
                Destroy(holder);
                return root;
            }

            public void Destroy(object root)
            {
                var doomed = (GameObject)root;
                // Destroy waits for the end of the frame, and is refused in edit mode.
                doomed.SetActive(false);
                if (Application.isPlaying)
                {
                    Object.Destroy(doomed);
                }
                else
                {
                    Object.DestroyImmediate(doomed);
                }
            }

            public IReadOnlyList<object> Children(object node)
            {
                Transform parent = ((GameObject)node).transform;
                return Enumerable.Range(0, parent.childCount).Select(i => parent.GetChild(i).gameObject).ToArray();
            }

            public GwRoles Roles(object node)
            {
                var item = (GameObject)node;
                // A prefab asset is in no scene, and must never be destroyed.
                bool isAttached = item.transform.parent != null || !item.scene.IsValid();
                bool plays = item.TryGetComponent(out Animator _) || item.TryGetComponent(out Animation _);
                return (item.transform is RectTransform ? 0 : GwRoles.Spatial) | (isAttached ? GwRoles.Attached : 0)
                    | (RendererOf(item) is MeshRenderer or SkinnedMeshRenderer ? GwRoles.Mesh : 0)
                    | (plays ? GwRoles.Player : 0);
            }

            public int SurfaceCount(object mesh)
            {
                Renderer renderer = RendererOf(mesh);
                Mesh drawn = renderer is SkinnedMeshRenderer skinned ? skinned.sharedMesh
                    : renderer.TryGetComponent(out MeshFilter filter) ? filter.sharedMesh : null;
                return drawn != null ? drawn.subMeshCount : 0;
            }

            public object GetMaterial(object mesh, int surface) => RendererOf(mesh).sharedMaterials.ElementAtOrDefault(surface);

            public void SetMaterial(object mesh, int surface, object material)
            {
                // The getter returns a copy, which may be shorter than the mesh.
                Material[] materials = RendererOf(mesh).sharedMaterials;
                Array.Resize(ref materials, Math.Max(materials.Length, surface + 1));
                materials[surface] = (Material)material;
                RendererOf(mesh).sharedMaterials = materials;
            }

            public string Name(object nodeOrMaterial) => ((Object)nodeOrMaterial).name;

            /// <summary>A built player cannot list a clip's tracks, so only an empty clip has no targets.</summary>
            public GwClips Clips(object player)
            {
                var item = (GameObject)player;
                if (item.TryGetComponent(out Animation legacy) && legacy.GetClipCount() > 0)
                {
                    return GwClips.Playable;
                }
                if (!item.TryGetComponent(out Animator animator) || animator.runtimeAnimatorController == null)
                {
                    return GwClips.None;
                }
                AnimationClip[] clips = animator.runtimeAnimatorController.animationClips;
                return clips.Length == 0 ? GwClips.None
                    : clips.All(clip => clip == null || clip.empty) ? GwClips.WithoutTargets : GwClips.Playable;
            }

            private static Renderer RendererOf(object node) =>
                ((GameObject)node).TryGetComponent(out Renderer renderer) ? renderer : null;
        }
    }
}
