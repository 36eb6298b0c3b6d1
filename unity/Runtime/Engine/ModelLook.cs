using System;
using System.Collections.Generic;
using Groundwork.Native;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Groundwork
{
    /// <summary>A material of your own, for one of a model's.</summary>
    [Serializable]
    public sealed class NamedMaterial
    {
        /// <summary>What the model calls it, such as "brick".</summary>
        [Tooltip("What the model calls it, such as brick.")]
        public string name;

        /// <summary>It is used as it is.</summary>
        [Tooltip("It is used as it is.")]
        public Material material;
    }

    /// <summary>The materials that a model's are copied from. A build includes only shaders that an asset refers to.</summary>
    [Serializable]
    public sealed class ModelLook
    {
        /// <summary>Copied for each of the model's materials, which sets its main colour and main texture.</summary>
        [Tooltip("Copied for each of the model's materials, which sets its main colour and main texture.")]
        public Material material;

        /// <summary>Copied for meshes with vertex colours, which no stock lit shader reads. Without it, terrain is painted into a texture and other meshes take their mean colour.</summary>
        [Tooltip("Copied for meshes with vertex colours, which no stock lit shader reads. Without it, terrain is painted into a texture and other meshes take their mean colour.")]
        public Material vertexColourMaterial;

        /// <summary>The material of a Unity terrain.</summary>
        [Tooltip("The material of a Unity terrain.")]
        public Material terrainMaterial;

        /// <summary>If set, it is used as it is for the land's meshes. Their UV channel 3 holds the weights of grass, rock, sand and earth.</summary>
        [Tooltip("If set, it is used as it is for the land's meshes. Their UV channel 3 holds the weights of grass, rock, sand and earth.")]
        public Material landMaterial;

        /// <summary>If set, it is used as it is for carriageways and tracks. Their markings stay.</summary>
        [Tooltip("If set, it is used as it is for carriageways and tracks. Their markings stay.")]
        public Material roadMaterial;

        /// <summary>If set, it is used as it is for pavements and paved ground.</summary>
        [Tooltip("If set, it is used as it is for pavements and paved ground.")]
        public Material pavementMaterial;

        /// <summary>Materials that take the place of any others, by name.</summary>
        [Tooltip("Materials that take the place of any others, by name.")]
        public List<NamedMaterial> namedMaterials = new();

        /// <summary>The render pipeline's defaults. A scriptable pipeline has them only in the editor.</summary>
        public static ModelLook OfPipeline()
        {
            RenderPipelineAsset pipeline = GraphicsSettings.currentRenderPipeline;
            if (pipeline != null)
            {
                return new ModelLook { material = pipeline.defaultMaterial, terrainMaterial = pipeline.defaultTerrainMaterial };
            }
            // The built-in pipeline gives its default only to a primitive.
            GameObject sample = GameObject.CreatePrimitive(PrimitiveType.Quad);
            var look = new ModelLook { material = sample.GetComponent<MeshRenderer>().sharedMaterial };
            Object.DestroyImmediate(sample);
            return look;
        }

        /// <summary>A copy in which the pipeline's defaults stand for what is not set.</summary>
        internal ModelLook Completed()
        {
            ModelLook defaults = material != null ? this : OfPipeline();
            if (defaults.material == null)
            {
                throw new InvalidOperationException("The look has no material, and this render pipeline has no default outside the editor.");
            }
            return new ModelLook
            {
                material = defaults.material,
                vertexColourMaterial = vertexColourMaterial,
                terrainMaterial = terrainMaterial != null ? terrainMaterial : defaults.terrainMaterial,
                landMaterial = landMaterial,
                roadMaterial = roadMaterial,
                pavementMaterial = pavementMaterial,
                namedMaterials = new List<NamedMaterial>(namedMaterials),
            };
        }

        /// <summary>The user's own material for one of a model's, or null.</summary>
        internal Material Replacing(ModelMaterial source) =>
            namedMaterials.Find(named => named.name == source.Name && named.material != null)?.material ?? source.Slot switch
            {
                GwMaterialSlot.Terrain => landMaterial,
                GwMaterialSlot.Road => roadMaterial,
                GwMaterialSlot.Pavement => pavementMaterial,
                _ => null,
            };
    }
}
